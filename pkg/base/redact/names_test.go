package redact

import (
	"strings"
	"testing"
)

func TestWithoutKeys(t *testing.T) {
	for want, variables := range map[bool]string{
		true: "SMTP_PASS=Zq8-mailer MYSQL_PWD=hunter2 X_CREDENTIAL=swordfish PGPASSWORD=tiger db_pw=4821 CARD_PIN=4821 GH_PAT=9f8e7d6c5b4a GATEWAY_KEY=9f8e7d6c5b4a",
		false: "PWD=/home/app OLDPWD=/home/app PATH=/usr/local/bin BYPASS_CACHE=true PASSENGER_ENV=production OPENAI_API_KEY=ollama MAX_TOKENS=4096 " +
			"DESIGN=dark-blue SHIPPING=next-day",
	} {
		for variable := range strings.FieldsSeq(variables) {
			_, value, _ := strings.Cut(variable, "=")
			if got := WithoutKeys("at "+value, []string{variable}); (got == "at "+SecretPlaceholder) != want {
				t.Errorf("%s: got %s", variable, got)
			}
		}
	}
	if got := WithoutKeys("swordfish SECRET", []string{"A_PASS=swordfish", "B_PASS=SECRET"}); got != "[SECRET_1] [SECRET_1]" {
		t.Error(got)
	}
	if got := WithoutKeys("login with s3cr3t@pw failed", []string{"DATABASE_URL=postgres://app:s3cr3t%40pw@localhost/db"}); got != "login with [SECRET_1] failed" {
		t.Error(got)
	}
}
