contractVersion: 1.0.0
app: {name: Mousepad, processNames: [mousepad]}
windows:
  main: {titleContains: Mousepad}
  replace: {titleContains: Find and Replace}
  save: {titleContains: Save As}
controls:
  editor: {windowId: main, uia: {controlType: Edit, occurrence: 1}}
  search_menu: {windowId: main, uia: {name: Search, controlType: MenuItem}}
  replace_item: {windowId: main, uia: {name: Find and Replace, controlType: MenuItem}}
  select_all_item: {windowId: main, uia: {name: Select All, controlType: MenuItem}}
  search_for: {windowId: replace, uia: {name: Search for, controlType: Edit}}
  replace_with: {windowId: replace, uia: {name: Replace with, controlType: Edit}}
  replace_all: {windowId: replace, uia: {name: Replace all in, controlType: CheckBox}}
  replace_button: {windowId: replace, uia: {name: Replace All, controlType: Button}}
  find_button: {windowId: replace, uia: {name: Find, controlType: Button}}
  file_name: {windowId: save, uia: {name: Name, controlType: Edit}}
  save_button: {windowId: save, uia: {name: Save, controlType: Button}}
