# Rename these to your site's partitions. A job that wants a GPU goes to one with `max_gpu`.
# Limits such as `max_runtime` and `max_mem_mb` choose among more of them.
partitions:
  cpu: {}
  gpu: {max_gpu: 1}
