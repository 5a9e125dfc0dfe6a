analysis_sources += files(
  'backtrace.c',
  'calltree.c',
  'filter.c',
  'load.c',
  'profile.c',
  'ranking.c',
  'samples.c',
  'sites.c',
  'sort_keys.c',
  'trust.c',
)
