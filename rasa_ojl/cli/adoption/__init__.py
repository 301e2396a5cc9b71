"""The work behind `add`, `doctor`, `export` and `import`, on an assistant that already exists."""
