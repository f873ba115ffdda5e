"""Ordinary programs, built for WASI preview 1. They get our own WASI functions, and never wasmtime's."""
