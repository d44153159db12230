"""`python -m exactbound` is the command line."""

from exactbound.cli.main import main

if __name__ == "__main__":
    main()
