"""The official M-VAD Names files, turned into a project's ordinary inputs."""
