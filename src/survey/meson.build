analysis_sources += files(
  'catalogue.c',
  'checks.c',
  'doctor.c',
  'trace_topology.c',
)
