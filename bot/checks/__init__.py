"""Transcript to segments; quote and segments to a finding."""
