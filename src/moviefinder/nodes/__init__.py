"""The stages of the graph: functions from the state and the services to a partial update."""
