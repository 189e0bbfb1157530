"""Any model on an NPU or a GPU, in a child process, so that no driver can end a job.

In the parent, from the top down: `recognizer` and `analyser` give each window or block to the accelerator or
to the CPU. `choice` picks the accelerator, for `fastest` by the `trials`. `supervisor` says whether it is
ready, `remote` follows the child's state, and `link` owns the process.

In the child, `serve` starts `host`. That runs the models once `preparation` has compiled their graphs and
put them through `self_check` or `speaker_check`.
"""
