"""What the engine is checked against: the equations in plain NumPy, and BigARTM's numbers."""
