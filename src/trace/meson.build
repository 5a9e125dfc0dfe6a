analysis_sources += files(
  'blocks.c',
  'config.c',
  'counts.c',
  'elements.c',
  'flow.c',
  'follow.c',
  'opcodes.c',
  'parser.c',
  'parser_etm3.c',
  'parser_etm4.c',
  'sprint.c',
  'wording.c',
)
