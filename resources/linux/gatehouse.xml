<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-mcpb">
    <comment>MCP bundle</comment>
    <sub-class-of type="application/zip"/>
    <icon name="gatehouse"/>
    <glob pattern="*.mcpb"/>
  </mime-type>
</mime-info>
