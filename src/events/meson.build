events_sources += files(
)
