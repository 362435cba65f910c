"""`umpi doctor`: checks each part, and says how to mend it. Changes nothing."""
