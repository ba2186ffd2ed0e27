/* Users whom only LDAP, sssd or the like knows: their services are out of the command's reach. */
#pragma once

/* /etc/passwd with a line for the user added, or NULL if it needs none. */
const char *account_extend_passwd(void);
