package settings

import (
	"fmt"
	"os/user"
	"strings"
	"unicode/utf8"
)

const mostNameRunes = 32

func playerName(field *string) key {
	k := path("name", field)
	isText := k.set
	k.expected = fmt.Sprintf("a name of at most %d characters, or nothing for your user name", mostNameRunes)
	k.set = func(text string) bool { return isText(text) && utf8.RuneCountInString(text) <= mostNameRunes }
	return k
}

// PlayerName returns what others see the player called.
func (s *Settings) PlayerName() string {
	if account, err := user.Current(); err == nil && s.Name == "" {
		return account.Username[strings.LastIndex(account.Username, `\`)+1:] // Windows puts the domain first.
	}
	return s.Name
}
