from twitrank.cli import main

main()
