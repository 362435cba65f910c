"""The whole appliance on real threads: its memory, its buttons' delay and its start-up."""
