- id: warplint
  name: warplint
  description: Finds mistakes in CUDA code.
  entry: integrations/warplint
  language: script
  files: (?i)\.(cu|cuh|cpp|cc|cxx|c\+\+|h|hpp|hh|hxx)$
  # warplint runs its own workers, and reports a header's findings once.
  require_serial: true
