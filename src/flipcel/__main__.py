"""`python -m flipcel`, for where pip's scripts are not on the path, as is usual on Windows."""

from flipcel.cli import main

if __name__ == "__main__":
    main()
