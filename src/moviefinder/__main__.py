from moviefinder.cli.app import main

main()
