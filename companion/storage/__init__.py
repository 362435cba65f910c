"""Everything that Umpi keeps on disk. `docs/formats.md` describes the files."""
