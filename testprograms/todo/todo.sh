#!/bin/sh
# Asks for an item inside a pane, and appends it to todo.txt.
printf '+-Tasks--------+\n|Enter an item |\n+--------------+\n'
read -r item
echo "$item" >>todo.txt
echo Added
read -r _
