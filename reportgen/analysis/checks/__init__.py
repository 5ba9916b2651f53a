"""How far the components can be trusted."""
