events_sources += files(
  'attr.c',
  'record_names.c',
  'sample.c',
  'sample_encode.c',
  'sideband.c',
  'tally.c',
)
