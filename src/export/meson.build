analysis_sources += files(
  'export.c',
  'folded.c',
  'output.c',
  'report.c',
  'report_graph.c',
  'report_graph_style.c',
  'report_stats.c',
  'script.c',
  'script_details.c',
  'script_fields.c',
  'script_frames.c',
  'script_sideband.c',
)
