contract: app.yml
env: {HOME: $HOLDCUE_CASE_DIR/work, GSETTINGS_BACKEND: memory}
setup: mkdir -p work
cleanup: rm -r work
launch: env -C work mousepad --disable-server
steps:
  - type: editor
    text: A note
    assert: {windowTitleContains: "*"}
  - hotkey: ctrl+s
    assert: {control: file_name, absent: false}
  - type: file_name
    text: note.txt
    assert: {control: file_name, value: note.txt}
  - click: save_button
    assert: [{control: file_name, absent: true}, {fileExists: work/note.txt}]
