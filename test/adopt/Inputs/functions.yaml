functions:
  allocators:
    - {allocate: poolGet, free: poolPut}
    - {allocate: "host::pin", free: unpin, memory: pinned}
  waits: [drain, drainStream]
  error-checks: [checkLastError]
