- rule:
    name: L001
    message: Line is far over 120 characters. The formatter will not break it, so restructure it.
    flags: re.M
    patterns:
      - ^.{141,}
