"""The built-in plugins. Each is listed in plugin_registry.toml and uses `import gradpath` alone."""
