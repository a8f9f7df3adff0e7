"""Measurements that anyone can rerun, through scripts/benchmark."""
