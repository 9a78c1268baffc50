printf '\033]2;Greeter\007Name? '
read -r name
printf '\033[31mHello, %s\033[m 世界\n' "$name"
printf '\033[1;4;58;5;2;48;2;1;2;3m\033]8;;https://example.com\007link\033]8;;\007\033[m\n'
read -r _
