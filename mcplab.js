// Lets `node mcplab ...` work in this folder, without npx.
import "./bin/mcplab.js";
