from symbounds.cli import main

main()
