analysis_sources += files(
  'collector.c',
  'description.c',
  'existing.c',
  'output.c',
  'plan.c',
  'recorder.c',
  'rings.c',
  'roster.c',
  'stream.c',
  'worker.c',
)
