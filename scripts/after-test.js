console.log("\nThose tests were of the kit itself. To test your own work, run: node mcplab check");
