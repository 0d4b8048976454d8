package target_test

import (
	"testing"

	"evals/pkg/grade/target"
)

func TestShownCommand(t *testing.T) {
	for command, want := range map[string]string{
		`PYTHONPATH=. python3 tests/keyword_driver.py --fast`: "",
		`API_KEY="$STAGING_KEY" node d.js --token $TOKEN`:     "",
		`node d.js --no-auth --fast`:                          "",
		`DB_PASS=abc node d.js`:                               `DB_PASS=[SECRET_1] node d.js`,
		`node d.js --api-key 'a b' --password=swordfish -v`:   `node d.js --api-key [SECRET_1] --password=[SECRET_1] -v`,
		`node d.js 9f8e7d6c5b4a`:                              `node d.js [SECRET_1]`,
		`node d.js postgres://app:s3cr3tpw@localhost/db`:      `node d.js postgres://app:[SECRET_1]@localhost/db`,
	} {
		if want == "" {
			want = command
		}
		if got := target.ShownCommand(command, []string{"GATEWAY_KEY=9f8e7d6c5b4a"}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
