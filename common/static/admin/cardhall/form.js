import "../../common/conditional_fields.js";
import "../../common/forms.js";
