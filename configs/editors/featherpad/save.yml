contract: app.yml
env: {HOME: $HOLDCUE_CASE_DIR/work, GSETTINGS_BACKEND: memory}
setup: [mkdir -p work, touch work/note.txt]
cleanup: rm -r work
launch: featherpad --standalone work/note.txt
steps:
  - assert: {control: save_button, enabled: false}
  - type: editor
    text: "Status: not saved"
    assert: {control: save_button, enabled: true}
  - click: save_button
    assert: [{control: save_button, enabled: false}, {ocrText: not saved}]
