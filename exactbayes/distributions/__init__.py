"""The families of class-conditional distributions."""
