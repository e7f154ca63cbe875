formatVersion: 1
contractVersion: 2.1.0
description: Every key of a contract
app: {name: Orders, processNames: [chromium], logFile: orders.log, description: Takes orders}
windows:
  main: {titleContains: Orders, titleRegex: ^Orders, className: Chromium, description: The only one}
controls:
  name_box:
    windowId: main
    description: The customer
    uia: {automationId: name_box, name: Customer, controlType: Edit, path: Window/MainPanel/name_box}
    ocr: {text: 客户, occurrence: 2}
    fallbackCoords: {offsetX: 412, offsetY: 96}
assertions:
  sent:
    description: It went
    windowId: main
    ocrText: Sent to 张三
    windowTitleContains: sent
    logPattern: order \d+
    logFile: other.log
    fileExists: order.txt
    clipboardContains: 张三
