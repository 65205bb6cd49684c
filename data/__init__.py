"""The starter collection."""
