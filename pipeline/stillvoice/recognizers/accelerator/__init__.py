"""The static engine on an NPU or a GPU, in a child process, so that no driver can take a job down.

In the parent, `supervisor` chooses who gets each window, `remote` follows the child's state and `link`
owns the process. In the child, `serve` starts `host`, which compiles, runs `self_check` and transcribes.
"""
