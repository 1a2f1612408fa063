export interface Host {
  title: string;
  /** The top-level key under which it lists servers. */
  key: string;
  /** What it wants in an entry beside the command. */
  extra?: { type: "stdio" };
  file: string;
  restart: string;
}

const DESKTOP_FILES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "~/Library/Application Support/Claude/claude_desktop_config.json",
  win32:
    "%APPDATA%\\Claude\\claude_desktop_config.json, or for the MSIX build the same file in %LOCALAPPDATA%\\Packages\\Claude_*\\LocalCache\\Roaming\\Claude",
};

export type HostId = "claude-desktop" | "claude-code" | "vscode" | "cursor";

export const HOSTS: Record<HostId, Host> = {
  "claude-desktop": {
    title: "Claude Desktop",
    key: "mcpServers",
    file: `${DESKTOP_FILES[process.platform] ?? "claude_desktop_config.json"} (Settings, Developer, Edit Config)`,
    restart: "quit the app and start it again. Closing its window is not enough",
  },
  "claude-code": {
    title: "Claude Code",
    key: "mcpServers",
    extra: { type: "stdio" },
    file: ".mcp.json, in the folder where you start it",
    restart: "start it again, or reconnect the server under /mcp",
  },
  vscode: {
    title: "VS Code",
    key: "servers",
    extra: { type: "stdio" },
    file: ".vscode/mcp.json, in your workspace",
    restart: 'run "MCP: List Servers" and restart the server',
  },
  cursor: {
    title: "Cursor",
    key: "mcpServers",
    extra: { type: "stdio" },
    file: ".cursor/mcp.json in your project, or ~/.cursor/mcp.json for all projects",
    restart: "restart Cursor, or switch the server off and on",
  },
};
