"""Short programs that show one idea each. `flipcel demo NAME` runs them."""
