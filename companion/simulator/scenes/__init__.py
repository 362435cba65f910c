"""Imagined tables, rendered to camera frames with exact labels. Shares no code with `vision`.

`scene.Scene` is the model and `renderer.Renderer` photographs it. The modules of `generate` draw
random pieces, drawings and moves.
"""
