events_sources += files(
  'attr.c',
  'cpum_sf.c',
  'record_names.c',
  'sample.c',
  'sample_encode.c',
  'sideband.c',
  'tally.c',
)
