"""What every platform's file builds on: downloads, sheets, and the `Platform` class."""
