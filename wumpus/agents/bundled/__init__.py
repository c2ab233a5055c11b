"""The bundled Python agents. They are loaded from their files, as a user's agent is."""
