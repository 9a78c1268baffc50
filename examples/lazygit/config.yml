disableStartupPopups: true
gui:
  showFileTree: false
git:
  autoFetch: false
update:
  method: never
