contract: app.yml
env: {HOME: $HOLDCUE_CASE_DIR/work, GSETTINGS_BACKEND: memory}
setup: mkdir -p work
cleanup: rm -r work
launch: mousepad --disable-server
steps:
  - type: editor
    text: "Status: not saved"
    assert: [{ocrTextExact: "Status: not saved"}, {control: select_all_item, absent: true}]
  - right_click: editor
    assert: {ocrText: Select All}
  - hotkey: esc
    assert: {ocrTextAbsent: Select All}
